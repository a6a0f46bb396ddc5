import sys

import click

from app import installation
from app.accounts import passwords, tokens, users
from app.classes.claiming import vouch
from app.classes.classrooms import Role, class_by_code, enrol
from app.config import Config
from app.terminal import json_option, report


@click.group()
def command() -> None:
    """Make accounts, and reset passwords."""


@command.command()
@click.argument("email")
@click.option("--name", required=True)
@click.option("--instructor", is_flag=True, help="May make classes, and teaches the one in --class.")
@click.option("--class", "code", metavar="CODE", help="The class to join.")
@click.option("--time-zone", metavar="ZONE", help="Such as Europe/Paris. By default, the browser's at the first login.")
@json_option
def add(email: str, name: str, instructor: bool, code: str | None, time_zone: str | None, as_json: bool) -> None:
    """Make an account, and print an API token for it. The password is asked for, or read from stdin."""
    password_hash = passwords.hash_password(_read_password())
    with installation.prepare().writing() as connection:
        user = vouch(connection, email, name, password_hash, can_teach=instructor)
        if time_zone:
            users.set_time_zone(connection, user.id, time_zone)
        if code:
            enrol(connection, class_by_code(connection, code).id, user, Role.INSTRUCTOR if instructor else Role.STUDENT)
        token = tokens.issue(connection, tokens.Purpose.API, user.id, label="Made with the account")
    report(
        {"email": user.email, "token": token}, as_json, f"Made {user.email}. API token, which works for a year: {token}"
    )


@command.command()
@click.argument("email")
@json_option
def reset(email: str, as_json: bool) -> None:
    """Print a one-time link that sets a new password."""
    config = Config.from_environment()
    with installation.prepare(config).writing() as connection:
        link = passwords.reset_link(connection, users.user_by_email(connection, email), config.url)
    report({"link": link}, as_json, f"This link works once, within a day:\n{link}")


def _read_password() -> str:
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.readline().rstrip("\r\n")
