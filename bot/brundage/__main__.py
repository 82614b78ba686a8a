from brundage.cli.main import main

main()
