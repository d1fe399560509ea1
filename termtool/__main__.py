"""`python -m termtool`."""

from termtool.cli.main import main

if __name__ == "__main__":
    main()
