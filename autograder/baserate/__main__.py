import sys

from baserate.cli import main

sys.exit(main())
