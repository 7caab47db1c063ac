"""A lesson with maths and pictures wherever it can have them."""

from PIL import Image, ImageDraw

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="80" height="40">{}</svg>'
LESSON = r"""
format = 1
id = "drawn"
title = 'Estimating $p$'
brief = '''
It costs $5 or $10, or ${k}-${n}. The word is {word}. With $a*b*c$ and **$x_1$**:

$$\hat{p} = \frac{\var{k}}{\var{n}}, \quad H = -\sum_{i=1}^n p_i \log_2 p_i$$

![A tree with {k} leaves](figures/tree.png) ![A dot](dot.svg)
'''
[fixtures.given]
kind = "parameters"
values = { k = { value = 3, vary = "between(3, 7)" }, n = 8, word = "'$y$'" }

[[exercises]]
title = 'Find $\hat{p}$'
hints = [
  { after = 1, question = 'Use $\sqrt[3]{q}$. ![Again](dot.svg)' },
  { after = 2, answer = true },
]

[[exercises.tasks]]
id = "share"
kind = "number"
prompt = 'What is $\frac{k}{n}$ if $k = \var{k:.1f}$? ![The tree](figures/tree.png)'
key = "k / n"
working = 'Divide: $\frac{\var{k}}{\var{n}}$'
slips = [{ id = "odds", value = "k / (n - k)", feedback = 'That is $\frac{k}{n-k}$.' }]

[[exercises.tasks]]
id = "set"
kind = "choice"
prompt = "Which is a set?"
options = [{ id = "set", text = '$\{x_{1}\}$', right = true }, { id = '$z^2$', why = 'No $\{$.' }]

[[exercises.tasks]]
id = "order"
kind = "ordering"
prompt = "Order these."
options = [{ id = "a", text = '$u^2$' }, { id = "b", text = '$u^3$' }, { id = "c", text = '$u^4$' }]
"""


def write_lesson(folder, text=LESSON):
    (folder / "figures").mkdir(exist_ok=True)
    tree = Image.new("RGB", (240, 120), "white")
    ImageDraw.Draw(tree).line([(40, 100), (120, 20), (200, 100)], "black", 5)
    ImageDraw.Draw(tree).ellipse([100, 0, 140, 40], "red")
    tree.save(folder / "figures" / "tree.png")
    (folder / "dot.svg").write_text(SVG.format('<circle cx="40" cy="20" r="15" fill="teal"/>'))
    (path := folder / "drawn.toml").write_text(text, encoding="utf-8")
    return path
