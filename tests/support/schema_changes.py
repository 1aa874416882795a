"""Seeded pairs of schemas: a small one, and the same after one change."""

import copy

from support.mock_provider import SAMPLES
from support.sdks import object_of, ref

ANY = {"$ref": "pulumi.json#/Any"}
_VALUES = {"string": ("x", "y"), "integer": (1, 2), "number": (0.5, 2.5), "boolean": (True, False)}
_NAMES = ("name", "maxSize", "label", "portRange", "zone", "subRule", "tag", "keyId")
_OBJECTS = ("acme:index:Spec", "acme:net:Rule", "acme:net:Limit")  # each refers only to those after it
_ENUM = "acme:index:Colour"


def draw_pair(random):
    """The old schema, the new one, and the name of the change. Half of the changes are made in reverse."""
    old = _schema(random)
    new = copy.deepcopy(old)
    while new == old:
        change = random.choice(_CHANGES)
        change(random, new)
    if random.random() < 0.5:
        return new, old, f"{change.__name__}, in reverse"
    return old, new, change.__name__


def _type(random, objects, depth=0):
    kind = random.choice(
        ["primitive"] * 4 + ["object"] * 3 + ["enum", "any"] + ["array", "map", "union"] * (not depth)
    )
    if kind == "object" and objects:
        return ref(random.choice(objects))
    if kind == "array":
        return {"type": "array", "items": _type(random, objects, depth + 1)}
    if kind == "map":
        return {"type": "object", "additionalProperties": _type(random, objects, depth + 1)}
    if kind == "union":
        return {"oneOf": [{"type": "string"}, random.choice([{"type": "integer"}, *map(ref, objects)])]}
    return {"enum": ref(_ENUM), "any": dict(ANY)}.get(kind) or {"type": random.choice(list(_VALUES))}


def _property(random, objects):
    spec = _type(random, objects)
    if spec.get("type") in _VALUES and random.random() < 0.25:
        spec["default"] = _VALUES[spec["type"]][0]
    return spec | ({"secret": True} if random.random() < 0.1 else {})


def _properties(random, objects, keys=("properties", "required")):
    names = random.sample(_NAMES, random.randint(1, 3))
    properties = {name: _property(random, objects) for name in names}
    return dict(zip(keys, (properties, [name for name in names if random.random() < 0.3]), strict=True))


def _schema(random):
    inputs = ("inputProperties", "requiredInputs")
    types = {
        token: object_of() | _properties(random, _OBJECTS[at + 1 :]) for at, token in enumerate(_OBJECTS)
    }
    types[_ENUM] = {"type": "string", "enum": [{"name": name, "value": name} for name in ("red", "blue")]}
    variables = _properties(random, (), ("variables", "defaults"))
    return {
        "name": "acme",
        "version": "1.0.0",
        "language": {"python": {}},
        "config": variables,
        "provider": _properties(random, _OBJECTS, inputs),
        "types": types,
        "resources": {
            token: _properties(random, _OBJECTS, inputs) | _properties(random, _OBJECTS)
            for token in ("acme:index:Box", "acme:net:Gate")
        },
        "functions": {
            "acme:index:getBox": {
                "inputs": _properties(random, _OBJECTS),
                "outputs": _properties(random, _OBJECTS),
            },
            "acme:net:reboot": {"inputs": _properties(random, _OBJECTS)},
        },
    }


def _pick(random, schema):
    """Any list of properties: the properties, the required names, and the types that it may refer to."""
    lists = [(schema["config"], "variables", "defaults", ())]
    for resource in (schema["provider"], *schema["resources"].values()):
        lists.append((resource, "inputProperties", "requiredInputs", _OBJECTS))
    holders = [
        *schema["resources"].values(),
        *(part for each in schema["functions"].values() for part in each.values()),
    ]
    lists += [(holder, "properties", "required", _OBJECTS) for holder in holders]
    lists += [
        (schema["types"][token], "properties", "required", _OBJECTS[at + 1 :])
        for at, token in enumerate(_OBJECTS)
    ] * 2
    holder, key, required_key, objects = random.choice(lists)
    return holder[key], holder[required_key], objects


def _respecify(change):
    """Makes a change of the schema from a function that gives one property's new definition."""

    def changed(random, schema):
        properties, _, objects = _pick(random, schema)
        name = random.choice(sorted(properties))
        properties[name] = change(random, properties[name], objects)

    changed.__name__ = change.__name__
    return changed


def _bare(spec):
    return {key: value for key, value in spec.items() if key not in ("default", "secret")}


@_respecify
def retype(random, spec, objects):
    return _type(random, objects)


@_respecify
def make_any(random, spec, objects):
    return dict(ANY)


@_respecify
def make_list(random, spec, objects):
    return {"type": "array", "items": _bare(spec)}


@_respecify
def make_union(random, spec, objects):
    other = {"type": "string" if spec.get("type") == "boolean" else "boolean"}
    return {"oneOf": [*spec.get("oneOf", [_bare(spec)]), other]}


@_respecify
def make_enum(random, spec, objects):
    return ref(_ENUM) if spec.get("type") == "string" else spec


@_respecify
def set_value(random, spec, objects):
    if spec.get("type") not in _VALUES:
        return spec
    value = _VALUES[spec["type"]][1]
    return spec | random.choice(
        [{"default": value}, {"const": SAMPLES[spec["type"]]}, {"defaultInfo": {"environment": ["ACME_SET"]}}]
    )


@_respecify
def set_mark(random, spec, objects):
    return spec | random.choice(
        [{"secret": True}, {"plain": True}, {"replaceOnChanges": True}, {"deprecationMessage": "No."}]
    )


def add_property(random, schema):
    properties, required, objects = _pick(random, schema)
    name = random.choice(["aFirst", "zLast"])
    properties[name] = _property(random, objects)
    if properties[name].get("type") in _VALUES and random.random() < 0.5:
        properties[name][random.choice(["default", "const"])] = _VALUES[properties[name]["type"]][0]
    required += [name] * (random.random() < 0.3)


def require_property(random, schema):
    properties, required, _ = _pick(random, schema)
    required[:] = sorted({*required, random.choice(sorted(properties))})


def rename_property(random, schema):
    properties, required, _ = _pick(random, schema)
    name = random.choice(sorted(properties))
    snake = "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in name)
    new_name = random.choice([name + "s", "other", snake])
    properties[new_name] = properties.pop(name)
    required[:] = [new_name if each == name else each for each in required]


def remove_definition(random, schema):
    section = schema[random.choice(["resources", "functions"])]
    del section[random.choice(sorted(section))]


def move_definition(random, schema):
    section = random.choice(["resources", "functions"])
    token = random.choice(sorted(schema[section]))
    definition = schema[section][f"acme:moved:{token.split(':')[2]}"] = schema[section].pop(token)
    if section == "resources" and random.random() < 0.5:
        definition["aliases"] = [{"type": token}]


def rename_type(random, schema):
    token = random.choice([*_OBJECTS, _ENUM])
    new_token = random.choice([f"{token}Two", "acme:index:Box" if token != _ENUM else "acme:net:Colour"])
    schema["types"][new_token] = schema["types"].pop(token)
    pending = [schema]
    for node in pending:
        if isinstance(node, dict) and node.get("$ref") == ref(token)["$ref"]:
            node |= ref(new_token)
        pending += node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()


def change_enum(random, schema):
    members = schema["types"][_ENUM]["enum"]
    members[-1:] = random.choice([[], [members[-1] | {"value": "navy"}], [members[-1] | {"name": "navy"}]])


def change_resource(random, schema):
    resource = schema["resources"][random.choice(sorted(schema["resources"]))]
    resource |= random.choice([{"isComponent": True}, {"aliases": [{"type": "acme:old:Box"}]}])


def set_download_url(random, schema):
    schema["pluginDownloadURL"] = "https://example.com/plugins"


_CHANGES = [
    *[retype, add_property] * 3,
    *[make_any, make_union, set_value, set_mark, require_property, rename_property] * 2,
    make_list,
    make_enum,
    remove_definition,
    move_definition,
    rename_type,
    change_enum,
    change_resource,
    set_download_url,
]
