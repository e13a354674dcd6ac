from .common.startup import start


def main() -> None:
    """Run the `npdocnade` command."""
    start("npdocnade")


if __name__ == "__main__":
    main()
