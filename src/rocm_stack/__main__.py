import sys

from rocm_stack.cli.parser import main

sys.exit(main())
