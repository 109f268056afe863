"""Small helpers with no subject matter: input checks, rounding units, tables, progress bars."""
