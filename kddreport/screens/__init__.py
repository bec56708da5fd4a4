"""What a careful analyst looks for before any fit. Each sign is a small named rule."""
