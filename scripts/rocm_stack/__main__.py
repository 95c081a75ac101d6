import sys

from rocm_stack.cli import main

sys.exit(main())
