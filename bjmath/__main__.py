from bjmath.cli import main

main()
