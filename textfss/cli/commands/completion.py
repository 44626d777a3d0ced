import click

from textfss.cli.command import Documented


@click.command(cls=Documented, heading="Other", examples="textfss completion bash > textfss.bash")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print a script for tab completion.

    Save it, and source it from your shell's start-up file.
    """
    from click.shell_completion import get_completion_class

    program = click.get_current_context().find_root().command
    script = get_completion_class(shell)
    assert script
    click.echo(script(program, {}, "textfss", "_TEXTFSS_COMPLETE").source())
