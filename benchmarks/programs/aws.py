import pulumi_aws as aws

bucket = aws.s3.Bucket("logs", tags={"team": "web"})
role = aws.iam.Role("reader", assume_role_policy="{}")
aws.ec2.SecurityGroup("web", ingress=[{"from_port": 443, "to_port": 443, "protocol": "tcp"}])
