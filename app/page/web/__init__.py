"""The page's markup, styles and ES modules, which `skygram.page` joins into one file."""
