import sys

from walkerlab.cli import main

sys.exit(main())
