"""Tables of reports: delimited text, Parquet and data frames."""
