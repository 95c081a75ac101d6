import sys

from rocm_doctor.cli import main

sys.exit(main())
