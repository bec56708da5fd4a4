"""What every stage shares: the options, the page, the repeat line and safe files."""
