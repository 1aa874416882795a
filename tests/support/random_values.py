"""Seeded input types and values of them: as programs write them, and as the provider should get them."""

from typing import Any, NamedTuple

from support.sdks import ref

# By the schema's name, Python's. `boilTime` and `boil_time` want the same one.
NAMES = {
    "name": "name",
    "roleName": "role_name",
    "maxSize": "max_size",
    "lambda": "lambda_",
    "x-key": "x_key",
    "items": "items",
    "boilTime": "boil_time",
}
SCALARS = {"string": ["", "it's", "b"], "integer": [0, 7], "number": [0.0, 1.5], "boolean": [False, True]}
MAP_KEYS = ("role_name", "maxSize", "Own Key")
ENVIRONMENT = {"SET": "from the environment"}
STYLES = ("classes", "dicts", "schema keys", "mixed")


class Object(NamedTuple):
    token: str
    fields: dict[str, Any]  # by the schema's name


class Secret(NamedTuple):
    value: Any


class Inputs:
    """A package whose resource, provider, function and method all take the same inputs."""

    def __init__(self, random, name):
        self.random, self.name, self.types = random, name, {}
        self.properties = self._properties(depth=0, least=2)

    def schema(self):
        name, inputs = self.name, {"properties": self.properties}
        result = {"properties": {"found": {"type": "string"}}}
        oven = f"{name}:index:Oven"
        return {
            "name": name,
            "types": self.types,
            "provider": {"inputProperties": self.properties},
            "resources": {
                oven: {
                    "inputProperties": self.properties,
                    "stateInputs": inputs,
                    "methods": {"fire": f"{oven}/fire"},
                }
            },
            "functions": {
                f"{name}:index:findOven": {"inputs": inputs, "outputs": result},
                f"{oven}/fire": {
                    "inputs": {"properties": {"__self__": ref(oven, "resources"), **self.properties}},
                    "outputs": result,
                },
            },
        }

    def _properties(self, depth, least=1):
        names = self.random.sample(sorted(NAMES), self.random.randint(least, 3))
        if depth and "boilTime" in names:
            names.append("boil_time")
        return {name: self._property(depth) for name in names}

    def _property(self, depth):
        random, spec = self.random, self._type(depth)
        if spec.get("type") in SCALARS and random.random() < 0.5:
            spec["default"] = random.choice(SCALARS[spec["type"]])
        if spec.get("type") == "string" and random.random() < 0.2:
            spec["defaultInfo"] = {"environment": [random.choice(["SET", "NOT_SET"])]}
        return spec | ({"secret": True} if random.random() < 0.2 else {})

    def _type(self, depth):
        kinds = ["scalar"] * (1 + depth) + ["object", "object", "array", "map", "union"] * (depth < 3)
        kind = self.random.choice(kinds)
        if kind == "scalar":
            return {"type": self.random.choice(sorted(SCALARS))}
        if kind == "array":
            return {"type": "array", "items": self._type(depth + 1)}
        if kind == "map":
            return {"type": "object", "additionalProperties": self._type(depth + 1)}
        return self._object(depth) if kind == "object" else self._union(depth)

    def _object(self, depth, **required):
        properties = self._properties(depth + 1) | required
        token = f"{self.name}:{self.random.choice(['index', 'hot'])}:Part{len(self.types)}"
        self.types[token] = {"type": "object", "properties": properties, "required": sorted(required)}
        return ref(token)

    def _union(self, depth):
        """Its members can be told apart, each time in another way."""
        way = self.random.choice(["const", "mapping", "keys", "kinds"])
        if way == "kinds":
            objects = {"type": "array", "items": self._object(depth)}
            return {"oneOf": [{"type": "string"}, self._object(depth), objects]}
        if way == "keys":
            return {"oneOf": [self._object(depth, **{key: {"type": "string"}}) for key in ("gas", "wood")]}
        members = {
            tag: self._object(depth, fuelKind={"type": "string"} | ({"const": tag} if way == "const" else {}))
            for tag in ("gas", "wood")
        }
        mapping = {tag: member["$ref"] for tag, member in members.items()}
        discriminator = {"discriminator": {"propertyName": "fuelKind", "mapping": mapping}}
        return {"oneOf": list(members.values())} | (discriminator if way == "mapping" else {})

    def arguments(self):
        return {
            name: self._value(spec) for name, spec in self.properties.items() if self.random.random() < 0.9
        }

    def _value(self, spec, tag=None):
        random = self.random
        if "oneOf" in spec:
            at = random.randrange(len(spec["oneOf"]))
            return self._value(spec["oneOf"][at], ("gas", "wood", None)[at])
        if "$ref" in spec:
            token = spec["$ref"].removeprefix("#/types/")
            type_ = self.types[token]
            given = [
                name for name in type_["properties"] if name in type_["required"] or random.random() < 0.7
            ]
            random.shuffle(given)
            values = {name: self._value(type_["properties"][name]) for name in given}
            return Object(token, values | ({"fuelKind": tag} if "fuelKind" in values else {}))
        if spec["type"] == "array":
            return [self._value(spec["items"]) for _ in range(random.randint(0, 2))]
        if spec["type"] == "object":
            keys = random.sample(MAP_KEYS, random.randint(0, 2))
            return {key: self._value(spec["additionalProperties"]) for key in keys}
        return random.choice(SCALARS[spec["type"]])

    def written(self, arguments, style, *, suffix="Args", outputs=True):
        """The keywords of a call. `suffix` ends the classes' names; `outputs`: some values come late."""

        def keywords(fields):
            return ", ".join(f"{_python_name(name)}={source(value)}" for name, value in fields.items())

        def source(value):
            text = now(value)
            is_tag = value in ("gas", "wood")  # one that comes late leaves the member uncertain
            late = outputs and not is_tag and style == "mixed" and self.random.random() < 0.25
            return f"{self.random.choice(['later', 'awaited'])}({text})" if late else text

        def now(value):
            if isinstance(value, Object):
                form = self.random.choice(STYLES[:3]) if style == "mixed" else style
                if form == "classes":
                    _, module, name = value.token.split(":")
                    return f"sdk.{'hot.' * (module == 'hot')}{name}{suffix}({keywords(value.fields)})"
                # The key `boil_time` is the Python name of `boilTime`, so its twin has no other spelling.
                spell = _python_name if form == "dicts" else lambda n: n + "_" * (n == "boil_time")
                value = {spell(name): field for name, field in value.fields.items()}
            if isinstance(value, dict):
                return "{" + ", ".join(f"{key!r}: {source(item)}" for key, item in value.items()) + "}"
            return f"[{', '.join(map(source, value))}]" if isinstance(value, list) else repr(value)

        return keywords(arguments)

    def sent(self, fields, properties, *, defaults=True):
        """What the schema says goes on the wire, with each secret in a `Secret`."""
        sent = {}
        for name, spec in properties.items():
            variables = spec.get("defaultInfo", {}).get("environment", ())
            fallback = next((ENVIRONMENT[v] for v in variables if v in ENVIRONMENT), spec.get("default"))
            value = self._sent(fields.get(name, fallback if defaults else None))
            if value is not None:
                sent[name] = Secret(value) if spec.get("secret") else value
        return sent

    def _sent(self, value):
        if isinstance(value, Object):
            return self.sent(value.fields, self.types[value.token]["properties"])
        return _mapped(value, self._sent)


def _python_name(name):
    return NAMES.get(name) or {"boil_time": "boil_time_", "fuelKind": "fuel_kind"}.get(name, name)


def _mapped(value, change):
    if isinstance(value, dict):
        return {key: change(item) for key, item in value.items()}
    return [change(item) for item in value] if isinstance(value, list) else value


def revealed(value):
    return revealed(value.value) if isinstance(value, Secret) else _mapped(value, revealed)


def marked(value):
    """As `running.Run` shows it. One mark covers all the secrets inside it."""
    return {"secret": revealed(value)} if isinstance(value, Secret) else _mapped(value, marked)
