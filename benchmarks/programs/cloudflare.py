import pulumi_cloudflare as cloudflare

zone = cloudflare.Zone("main", account={"id": "1"}, name="example.com")
cloudflare.DnsRecord("www", zone_id=zone.id, name="www", type="A", ttl=1, content="192.0.2.1")
