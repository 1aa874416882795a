import pulumi_gcp as gcp

gcp.storage.Bucket("logs", location="EU")
network = gcp.compute.Network("main")
gcp.compute.Instance(
    "web",
    machine_type="e2-micro",
    boot_disk={"initialize_params": {"image": "debian-12"}},
    network_interfaces=[{"network": network.id}],
)
