"""A provider that answers with what its schema promises, and refuses what its schema does not allow."""

import contextlib
import json

SAMPLES = {"string": "text", "integer": 2, "number": 2.5, "boolean": True}


def kind_of(spec, schema):
    """The kind of a type, with its members, its element or its definition."""
    if "oneOf" in spec:
        return "union", spec["oneOf"]
    if "$ref" in spec:
        definition = schema["types"].get(spec["$ref"].removeprefix("#/types/"))
        return "any" if not definition else "enum" if "enum" in definition else "object", definition
    if spec["type"] in ("array", "object"):
        return ("array", spec["items"]) if "items" in spec else ("map", spec["additionalProperties"])
    return spec["type"], None


def revealed(value):
    """A value as `mock_engine` records it, without the marks of secrets."""
    if isinstance(value, dict):
        return (
            revealed(value["secret"])
            if list(value) == ["secret"]
            else {k: revealed(v) for k, v in value.items()}
        )
    return list(map(revealed, value)) if isinstance(value, list) else value


class Provider:
    """Where `schema` leaves a value open, it gives one that `later` allows too: the cloud has not changed."""

    def __init__(self, schema, later):
        self.schema, self.later = schema, later

    def answers(self, depth):
        """The outputs, results and settings for one statement, with the optional ones down to `depth`."""
        schema, later = self.schema, self.later
        config = {"properties": schema["config"]["variables"], "required": schema["config"]["defaults"]}
        later_config = {"properties": later["config"]["variables"]}
        settings = self._object(config, later_config, depth)
        return {
            "outputs": {
                token: self._object(resource, later["resources"].get(token), depth)
                for token, resource in schema["resources"].items()
            },
            "results": {
                token: self._object(
                    function["outputs"], later["functions"].get(token, {}).get("outputs"), depth
                )
                for token, function in schema["functions"].items()
                if "outputs" in function
            },
            "config": {
                f"acme:{key}": v if isinstance(v, str) else json.dumps(v) for key, v in settings.items()
            },
        }

    def _object(self, holder, later, depth):
        others = (later or {}).get("properties", {})
        return {
            key: self._value(spec, others.get(key), depth - 1)
            for key, spec in holder["properties"].items()
            if depth > 0 or key in holder["required"]
        }

    def _value(self, spec, later, depth):
        kind, detail = kind_of(spec, self.schema)
        later_kind, later_detail = kind_of(later, self.later) if later else (None, None)
        if later and kind != later_kind:
            value = Provider(self.later, self.later)._value(later, None, depth)
            if kind != "enum" and not self._fault(value, spec):
                return value
        later_detail = later_detail if kind == later_kind else None
        if kind == "union":
            if later_detail and not self._fault(
                value := Provider(self.later, self.later)._value(later, None, depth), spec
            ):
                return value
            return self._value(detail[-1], None, depth)
        if kind in ("array", "map"):
            item = self._value(detail, later_detail, depth)
            return [item] if kind == "array" else {"some_key": item}
        if kind == "object":
            return self._object(detail, later_detail, depth)
        if kind == "enum":
            return detail["enum"][0]["value"]
        return {"anyKey": 1} if kind == "any" else SAMPLES[kind]

    def refusal(self, run):
        """Why the provider would refuse one of the requests of a run, or None."""
        faults = []
        for request in run["resources"]:
            if "id" not in request:
                is_provider = request["type"] == "pulumi:providers:acme"
                resource = (
                    self.schema["provider"] if is_provider else self.schema["resources"][request["type"]]
                )
                holder = {"properties": resource["inputProperties"], "required": resource["requiredInputs"]}
                inputs = revealed(request["inputs"])
                faults.append(
                    self._object_fault(self._decoded(inputs, holder) if is_provider else inputs, holder)
                )
        for call in run["calls"]:
            faults.append(
                self._object_fault(revealed(call["args"]), self.schema["functions"][call["token"]]["inputs"])
            )
        return next(filter(None, faults), None)

    def _decoded(self, inputs, holder):
        """A provider's inputs come as JSON text, except for strings."""
        for key, text in inputs.items():
            if key in holder["properties"] and holder["properties"][key].get("type") != "string":
                with contextlib.suppress(ValueError):
                    inputs[key] = json.loads(text)
        return inputs

    def _object_fault(self, value, holder):
        properties = holder["properties"]
        faults = [f"no key {key!r}" for key in value if key not in properties]
        faults += [
            f"{key!r} is missing"
            for key in holder["required"]
            if key not in value and "default" not in properties[key]
        ]
        faults += [self._fault(item, properties[key]) for key, item in value.items() if key in properties]
        return next(filter(None, faults), None)

    def _fault(self, value, spec):
        """The values of an enum are taken on trust: a schema that starts to list them changes no provider."""
        kind, detail = kind_of(spec, self.schema)
        if kind == "union":
            faults = [self._fault(value, member) for member in detail]
            return all(faults) and faults[0]
        if kind == "object" and isinstance(value, dict):
            return self._object_fault(value, detail)
        if isinstance(value, {"array": list, "map": dict}.get(kind, ())):
            items = value.values() if kind == "map" else value
            return next(filter(None, (self._fault(item, detail) for item in items)), None)
        is_number = type(value) in (int, float)
        fits = {
            "any": True,
            "number": is_number,
            "integer": is_number and value % 1 == 0,
            "boolean": type(value) is bool,
        }
        fits |= dict.fromkeys(["string", "enum"], isinstance(value, str))
        return None if fits.get(kind) else f"{value!r} is no {kind}"
