"""`python -m prognostica`."""

import sys

from prognostica.cli import main

if __name__ == "__main__":
    sys.exit(main())
