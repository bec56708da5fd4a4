"""Numbers in a language's own style."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from babel import Locale, UnknownLocaleError
from babel.numbers import format_decimal, format_percent, format_scientific, get_group_symbol

from kddreport.errors import InputError


@dataclass(frozen=True)
class NumberStyle:
    locale: Locale

    @classmethod
    def of(cls, locale: str) -> "NumberStyle":
        try:
            return cls(Locale.parse(locale))
        except (ValueError, UnknownLocaleError):
            raise InputError(f"A language.toml names the unknown locale '{locale}'.") from None

    def num(self, value: float, decimals: int = 0) -> str:
        """With a fixed number of decimals, grouped thousands and a real minus sign."""
        rounded = round(float(value), decimals) + 0.0  # Adding zero turns −0 into 0.
        pattern = "#,##0." + "0" * decimals if decimals else "#,##0"
        return format_decimal(rounded, pattern, self.locale).replace("-", "−")

    def pct(self, share: float, decimals: int | None = 1) -> str:
        """With `None`, as many decimals as it takes: for thresholds that the user chose."""
        if decimals == 1 and 1e-12 < min(share, 1 - share) < 0.0005:
            # "100.0%" would deny that anything is left.
            return "<" + self.pct(0.001) if share < 0.5 else ">" + self.pct(0.999)
        digits = ".####" if decimals is None else "." + "0" * decimals if decimals else ""
        pattern = self.locale.percent_formats[None].pattern.replace("0", "0" + digits)
        rounded = round(float(share), 2 + (4 if decimals is None else decimals)) + 0.0
        return format_percent(rounded, pattern, self.locale).replace("-", "−")

    def amount(self, value: float, digits: int = 4) -> str:
        """A value in the data's own units, to a few significant digits."""
        size = math.floor(math.log10(abs(value))) if value else 0
        if not -5 < size < 12:
            pattern = "0." + "#" * (digits - 1) + "E0"
            return format_scientific(value, pattern, self.locale).replace("-", "−")
        decimals = max(digits - 1 - size, 0)
        while decimals and round(value, decimals) == round(value, decimals - 1):
            decimals -= 1
        return self._in_units(value, decimals, abs(value))

    def amounts(self, values: Sequence[float]) -> list[str]:
        """Values that are read side by side, all with the same decimals."""
        largest = max(map(abs, values))
        size = math.floor(math.log10(largest)) if largest else 0
        if not -5 < size < 12:
            return [self.amount(value) for value in values]
        return [self._in_units(value, max(2 - size, 0), largest) for value in values]

    def _in_units(self, value: float, decimals: int, largest: float) -> str:
        """Four digits are not grouped, since they may be a year."""
        text = self.num(value, decimals)
        return text.replace(get_group_symbol(self.locale), "") if largest < 10_000 else text
