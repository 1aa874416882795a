"""Settings under which the `pulumi` command touches neither the network nor the user's own state."""


def offline_environment(scratch):
    state = scratch / "pulumi-state"
    state.mkdir()
    return {
        "PULUMI_SKIP_UPDATE_CHECK": "true",
        "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION": "true",
        "PULUMI_HOME": str(scratch / "pulumi-home"),
        "PULUMI_BACKEND_URL": state.as_uri(),
        "PULUMI_CONFIG_PASSPHRASE": "only for tests",
    }
