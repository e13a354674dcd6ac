from npdocnade.common.startup import start


def main() -> None:
    """Run the `npdv` command."""
    start("npdv")


if __name__ == "__main__":
    main()
