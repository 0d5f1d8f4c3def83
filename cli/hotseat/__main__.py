from hotseat.main import main

main()
