"""Checks a schema document and binds it to the model."""

from msgspec.structs import replace

from sdkgen.schema.checks import check_package
from sdkgen.schema.findings import Findings, SchemaPath, Spec
from sdkgen.schema.header import bind_header, bind_version
from sdkgen.schema.limits import PastLimitError
from sdkgen.schema.model import Dependency, Function, Package, Resource
from sdkgen.schema.scopes import OtherPackages, PackageScope, Resolver
from sdkgen.schema.well_formed import well_formed
from sdkgen.support.errors import InvalidSchemaError, Problem


def bind(
    document: Spec, origin: str, resolve: Resolver | None = None, version: str | None = None
) -> tuple[Package, list[Problem]]:
    """The package that `document` describes, and warnings. `version`, in semver, replaces the schema's.

    Raises InvalidSchemaError with every problem found, if any is an error. `document` is not changed.
    """
    findings = Findings(origin)
    document = well_formed(document, findings)
    others = OtherPackages(resolve, findings)
    header = bind_header(document, findings, version)
    scope = PackageScope(document, header, findings, others)
    package = _bind_definitions(document, scope)
    dependencies = _bind_dependencies(document, others, findings)
    package = replace(package, dependencies=dependencies, externals=others.finish())
    scope.close()
    check_package(package, document, findings)
    if not all(problem.warning for problem in findings.problems):
        raise (PastLimitError if findings.is_past_limit else InvalidSchemaError)(*findings.problems)
    return replace(package, refusals=tuple(findings.refusals)), findings.problems


def _bind_definitions(document: Spec, scope: PackageScope) -> Package:
    binder = scope.binder

    def entries(section: str) -> list[tuple[str, Spec]]:
        specs = scope.section(section)
        return [(token, specs[token]) for token in sorted(specs) if specs[token] is not None]

    def with_methods(resource: Resource, spec: Spec, place: SchemaPath) -> Resource:
        if not spec.get("methods"):
            return resource
        return replace(resource, methods=binder.methods(resource, spec["methods"], functions, place))

    # The order matters: the first use of an undefined type decides what it stands for.
    config = binder.types.properties(document.get("config") or {}, ("config",), "variables", "defaults")
    provider_spec = document.get("provider") or {}
    provider = binder.resource(scope.provider_token, provider_spec, ("provider",))
    resource_specs = entries("resources")
    resources = [binder.resource(token, spec, ("resources", token)) for token, spec in resource_specs]
    functions: dict[str, Function] = {
        token: binder.function(token, spec, ("functions", token)) for token, spec in entries("functions")
    }
    for token, spec in entries("types"):
        scope.bind_type(token, spec)

    provider = with_methods(provider, provider_spec, ("provider",))
    by_token = {
        token: with_methods(resource, spec, ("resources", token))
        for resource, (token, spec) in zip(resources, resource_specs, strict=True)
    }
    parameterization = scope.header.parameterization
    return replace(
        scope.header,
        has_discriminators=binder.types.has_discriminators,
        config=config,
        provider=None if parameterization and parameterization.extension else provider,
        objects=scope.objects,
        enums=scope.enums,
        resources=by_token,
        functions={
            token: function for token, function in functions.items() if token not in binder.method_owners
        },
    )


def _bind_dependencies(document: Spec, others: OtherPackages, findings: Findings) -> tuple[Dependency, ...]:
    dependencies = []
    for index, spec in enumerate(document.get("dependencies") or ()):
        if not spec or not spec["name"]:
            continue
        place = ("dependencies", index)
        version = bind_version(spec, findings, place)
        # A parameterized dependency has the schema of the package that the parameter yields.
        named = spec["parameterization"] if (spec.get("parameterization") or {}).get("name") else spec
        wanted = (named.get("version") or "").removeprefix("v")
        scope = others.scope(named["name"], wanted, findings, place, required=False)
        if not scope:
            message = f"the package {named['name']!r} was not given, so its namespace is taken to be 'pulumi'"
            findings.warning(place, message, "give its schema or SDK with --ref")
        dependencies.append(Dependency(spec["name"], version, scope.header.namespace if scope else ""))
    return tuple(dependencies)
