import sys

from flowstudio.project.cli import main

sys.exit(main())
