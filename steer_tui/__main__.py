from steer_tui.cli.main import main

main()
