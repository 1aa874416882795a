- id: sdkgen-check
  name: sdkgen check
  description: Fail if the Python SDK is not what the provider's schema generates.
  entry: sdkgen check
  language: python
  pass_filenames: false
  always_run: true
- id: sdkgen-validate
  name: sdkgen validate
  description: Report everything that is wrong with the provider's schema.
  entry: sdkgen validate
  language: python
  pass_filenames: false
  always_run: true
