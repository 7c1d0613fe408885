from council_bot.cli.main import main

main()
