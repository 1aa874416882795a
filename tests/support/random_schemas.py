"""Seeded schemas that mix the features which Python records least of: unions, shapes, modules and order."""

from support.sdks import ref

PRIMITIVES = {"string": "it's", "integer": 0, "number": 1.5, "boolean": False}
MODULES = ("index", "net", "net/v1", "store")
TYPE_NAMES = ("Rule", "RuleSet", "Rule2", "port", "Zone", "getThing", "TLSConfig", "Limit")
PROPERTY_NAMES = ("name", "maxSize", "ipV6", "tags", "lambda", "x-key", "kind", "subRules")
DESCRIPTIONS = (
    "",
    "",
    "One line.",
    "Ends in a newline.\n",
    'Two\n\n- with "quotes", \\ and """',
    ":param x y: z",
)


class _Builder:
    def __init__(self, random):
        self.random = random
        self.bridged = random.random() < 0.4
        self.modules = [module for module in MODULES if random.random() < 0.6] or ["index"]
        self.objects = [self.token(name) for name in random.sample(TYPE_NAMES, random.randint(1, 6))]
        self.enums = [self.token(name) for name in ("Colour", "Size")[: random.randint(0, 2)]]

    def token(self, name):
        module = self.random.choice(self.modules)
        return f"acme:{module}/{name}:{name}" if self.bridged else f"acme:{module}:{name}"

    def type(self, depth=0):
        random = self.random
        kind = random.choice(
            ("leaf", "leaf", "named", "named", "array", "map", "union")[: 7 - 3 * (depth > 1)]
        )
        spec = {"plain": True} if random.random() < 0.1 else {}
        if kind == "named":
            return spec | ref(random.choice(self.objects + self.enums))
        if kind == "array":
            return spec | {"type": "array", "items": self.type(depth + 1)}
        if kind == "map":
            return spec | {"type": "object", "additionalProperties": self.type(depth + 1)}
        if kind == "union" and not self.bridged:
            fallback = {"type": "string"} if random.random() < 0.3 else {}
            return spec | fallback | {"oneOf": [{"$ref": "pulumi.json#/Archive"}, self.type(depth + 1)]}
        name = random.choice([*PRIMITIVES, "Any", "Asset"])
        return spec | {"type": name} if name in PRIMITIVES else {"$ref": f"pulumi.json#/{name}"}

    def property(self):
        random, spec = self.random, self.type()
        if spec.get("type") in PRIMITIVES and "oneOf" not in spec and random.random() < 0.4:
            value = PRIMITIVES[spec["type"]]
            environment = {"defaultInfo": {"environment": ["A", "B"]}}
            spec |= random.choice(
                ({"default": value}, {"const": value}, environment, {"default": value} | environment)
            )
        for key, value in (("deprecationMessage", 'Use "x".'), ("secret", True), ("replaceOnChanges", True)):
            spec |= {key: value} if random.random() < 0.1 else {}
        return spec | self.described()

    def described(self):
        return {"description": self.random.choice(DESCRIPTIONS)}

    def properties(self, key="properties", required_key="required", least=0):
        names = self.random.sample(PROPERTY_NAMES, self.random.randint(least, 3))
        properties = {name: self.property() for name in names}
        # A cycle of required objects is not allowed.
        required = [name for name in names if "$ref" not in properties[name] and self.random.random() < 0.4]
        return {key: properties, required_key: required}

    def resource(self):
        spec = self.properties() | self.properties("inputProperties", "requiredInputs") | self.described()
        return spec | ({"stateInputs": self.properties()} if self.random.random() < 0.3 else {})

    def function(self):
        return {"inputs": self.properties(), "outputs": self.properties(least=1), **self.described()}


def random_schema(random):
    builder = _Builder(random)
    types = {
        token: {"type": "object", **builder.properties(), **builder.described()} for token in builder.objects
    }
    values = [{"value": "a-b", **builder.described()}, {"value": "1", "name": "First"}]
    types |= {token: {"type": "string", "enum": values} for token in builder.enums}
    return {
        "meta": {"moduleFormat": "(.*)(?:/[^/]*)"} if builder.bridged else {},
        "language": {"python": {"compatibility": "tfbridge20"} if builder.bridged else {}},
        "config": {"variables": builder.properties()["properties"]},
        "provider": builder.properties("inputProperties", "requiredInputs"),
        "types": types,
        "resources": {builder.token(name): builder.resource() for name in ("Bucket", "Queue")},
        "functions": {builder.token(name): builder.function() for name in ("getBucket", "listQueues")},
    }


def schema_with_twins(random):
    """A schema in which some types have a twin whose name differs in its first letter's case."""
    schema = random_schema(random)
    for number, (token, spec) in enumerate(list(schema["types"].items())):
        front, _, name = token.rpartition(":")
        if "enum" not in spec and random.random() < 0.4:
            twin = f"{front}:{name[0].swapcase()}{name[1:]}"
            schema["types"][twin] = spec | {"properties": spec["properties"] | {"extra": {"type": "string"}}}
            random.choice(list(schema["resources"].values()))["inputProperties"][f"twin{number}"] = {
                "$ref": f"#/types/{twin}"
            }
    return schema
