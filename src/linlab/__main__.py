"""`python -m linlab` is the command `linlab`."""

import sys

from linlab.cli import main

sys.exit(main())
