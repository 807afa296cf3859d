"""`python -m skygram`."""

from skygram.cli import main

if __name__ == "__main__":
    main()
