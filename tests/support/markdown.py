"""Markdown to test with: cases with known results, and pieces to make random text of."""

NORMALISED = [
    ("\n\na\n\n\n\nb", "a\n\nb"),
    ("a \nb  \nc\\\nd  ", "a\nb\\\nc\\\nd"),
    ("a\r\nb", "a\nb"),
    ("  a\n     b", "  a\n     b"),
    (" ##   Title  ##", "## Title"),
    ("#tag", "#tag"),
    (" Title\n=\nText\n-----", "Title\n===\nText\n---"),
    ("a\n\n- - -\n ___", "a\n\n***\n ***"),
    ("3. a\n3. b\n1) c", "3. a\n4. b\n1) c"),
    ("a\n2. b", "a\n2. b"),
    ("- a\nb\n-   c\nd", "- a\n  b\n-   c\n    d"),
    ("- a\n  b\n\n- c", "- a\nb\n\n- c"),
    ("- a\n\n  b", "- a\n  \n  b"),
    ("- a\n\n   bc", "- a\n  \n bc"),
    ("- a\n  - b\n\n  - c", "- a\n  - b\n  \n  - c"),
    ("- ```sh\n  a\n\n  b\n  ```", "- ```sh\n  a\n  \n  b\n  ```"),
    (">a\n> b\n>\n> c\n>", "> a\nb\n> \n> c"),
    ("> # a\nb", "> # a\n\nb"),
    ("  ~~~sh lost\n   a\n b\n~~~~~", "~~~sh\n a\nb\n~~~"),
    ("```python\nunclosed\n\nrest\n```x\n````", "```python\nunclosed\n\nrest\n```x\n```"),
    ("\ta\n\n\t\tb", "    a\n    \n        b"),
    ("<div>\n1. a \n1. b\n\n1. a\n1. b", "<div>\n1. a \n1. b\n\n1. a\n2. b"),
    ("<!--\n\na \n-->\nb ", "<!--\n\na \n-->\nb"),
    ("[a]( u  't' ) ![b](<u>) [c](u(1)) [d](u (\"))", '[a](u "t") ![b](u) [c](<u(1)>) [d](u \'"\')'),
    ("\\[a]( u ) [b]( two words )", "\\[a]( u ) [b]( two words )"),
    ("[a [b]( u )]( v )", "[a [b](u)]( v )"),
    ("[r][] [s][]\n\n [R]:  u", "[r] [s][]\n\n[R]:  u"),
    ("` a ` ` b` `` ` `` ` `", "`a` `  b ` `` ` `` ` `"),
    ("`[a]( u )` <a b='` c `'>", "`[a]( u )` <a b='` c `'>"),
    ("a\n{{% note big %}}\nb", "a\n{{% note %}}\nb\n{{% /note %}}"),
    ("{{% /note %}}", "{{% /note %}}"),
]

FILTERED = [
    ("a\n\n```go\nx\n```\n```python\ny\n```", "a\n```python\ny\n```"),
    ("a\n```\nx\n```\nb", "a\n\nb"),
    ("```py\nx\n```\n\n```sh\ny\n```\n\n    z", "```sh\ny\n```\n\n    z"),
    ("1. a\n   ```go\n   x\n   ```\n> ```yaml\n> y", "1. a\n> "),
    (
        "a\n\n{{% examples %}}\n## Use\n"
        "{{% example %}}\n### Go\n```go\nx\n```\n{{% /example %}}\n{{% /examples %}}",
        "a\n\n## Use",
    ),
    (
        "a\n\n{{% example %}}\n### Py\n\n```python\nx\n```\n{{% /example %}}\nb",
        "a\n### Py\n\n```python\nx\n```\nb",
    ),
    ("a\n{{% example %}}\n- ```python\n  x\n  ```\n{{% /example %}}", "a"),
    ("{{% example %}}\n```python\nx\n{{% /example %}}\nb", "```python\nx\n```\nb"),
]

# The source, what upstream prints, and what it should.
UPSTREAM_FAULTS = [
    ("- a\n\n\tThe end", "- a\n  \nThThe end", "- a\n  \n  The end"),
    ("1. a\n\t- b", "1. a\n   -- b", "1. a\n    - b"),
    ("<!--\n-->", "<!--\n-->\n> ", "<!--\n-->"),
]

LINE_STARTS = [
    "",
    "",
    "",
    "",
    "> ",
    ">",
    "- ",
    "* ",
    "1. ",
    "3) ",
    "10. ",
    "-   ",
    "-",
    " ",
    "  ",
    "    ",
    "# ",
]
LINES = [
    *["a", "b c", "", "", "text ", "text  ", "x\\", "## h ##", "---", "***", "===", "| a |", "**b** c"],
    *["```", "```python", "```sh x", "```go", "~~~", "````", "`a`", "` a `", "a `", "[a](b)", "[a]( b 't')"],
    *["<div>", "</div>", '<a href="x">', "<!-- c -->", "<!--", "-->", "<pre>", "</pre>", "[r]: /u", "[r][]"],
    *["{{% examples %}}", "{{% /examples %}}", "{{% example %}}", "{{% /example %}}", "{{% note a %}}"],
]


def random_markdown(random):
    lines = (
        "".join(random.choices(LINE_STARTS, k=random.choice([0, 0, 1, 1, 2, 3]))) + random.choice(LINES)
        for _ in range(random.randint(1, 8))
    )
    return "\n".join(lines) + random.choice(["", "\n"])


def span(python):
    return f'<span pulumi-lang-nodejs="aB" pulumi-lang-python="{python}" pulumi-lang-yaml="aB">aB</span>'


def chooser(*languages):
    fences = "".join(f"```{language}\nin {language}\n```\n" for language in languages)
    return f"<!--Start PulumiCodeChooser -->\n{fences}<!--End PulumiCodeChooser -->"
