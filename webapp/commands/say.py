"""`tonetrace say`: write a word or a phrase in the built-in voice."""

from pathlib import Path

import click

from webapp.mandarin.target import parse_target
from webapp.messages import InputError


@click.command()
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="The .wav file to write.",
)
@click.option(
    "--voice", type=click.Choice(["woman", "man", "child"]), default="woman", show_default=True
)
@click.option("--slow", is_flag=True, help="Speak at about two thirds of the pace.")
@click.option(
    "--tones",
    metavar="DIGITS",
    help="Say these tones instead, one for each syllable, with 5 for the neutral tone.",
)
def say(words: tuple[str, ...], out: Path, voice: str, slow: bool, tones: str | None) -> None:
    """Say TEXT, in pinyin or characters, in the built-in voice.

    \b
      tonetrace say 你的名字是什么 --out name.wav
      tonetrace say "ni3 hao3" --voice man --slow --out hello.wav
      tonetrace say 东西 --tones 11 --out east-west.wav
    """
    if out.suffix.lower() != ".wav":
        raise click.BadParameter("The name must end in .wav.", param_hint="--out")
    from webapp.audio.wav import wav
    from webapp.synthesis.speech import SLOW, VOICES, speak

    try:
        target = parse_target(" ".join(words))
        count = len(target.syllables)
        if tones is not None and (len(tones) != count or set(tones) - set("12345")):
            raise click.BadParameter(
                f"Give one digit from 1 to 5 for each syllable of “{target.marked}”.",
                param_hint="--tones",
            )
        said = None if tones is None else [int(digit) for digit in tones]
        speech = speak(target, said, voice=VOICES[voice], pace=SLOW if slow else 1)
        out.write_bytes(wav(speech.samples))
    except (InputError, OSError) as error:
        raise click.ClickException(str(error)) from error
    heard = zip(target.syllables, speech.melody.tones, strict=True)
    click.echo(f"Wrote {out}: {' '.join(f'{s.spelling}{tone}' for s, tone in heard)}")
