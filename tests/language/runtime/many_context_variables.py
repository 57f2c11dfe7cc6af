"""Copies of a context stay as they were, however many variables there are."""
import contextvars
import random

generator = random.Random(1)
variables = [contextvars.ContextVar(str(number)) for number in range(1100)]
model, tokens, snapshots = {}, [], []
for step in range(1500):
    if tokens and generator.random() < 0.3:
        token = tokens.pop(generator.randrange(len(tokens)))
        token.var.reset(token)
        if token.old_value is contextvars.Token.MISSING:
            model.pop(token.var, None)
        else:
            model[token.var] = token.old_value
    else:
        variable = generator.choice(variables)
        if variable not in model:
            tokens.append(variable.set(step))
        variable.set(-step)
        model[variable] = -step
    if step % 250 == 0:
        snapshots.append((contextvars.copy_context(), dict(model)))

for context, expected in snapshots:
    agrees = all(context.get(each) == expected.get(each) for each in variables)
    print(len(context), dict(context.items()) == expected, agrees, context == context.copy())

for token in tokens:
    token.var.reset(token)
print(len(contextvars.copy_context()), list(contextvars.copy_context()))
