- id: skillglass
  name: skillglass check
  description: Checks Agent Skills and bundles.
  entry: skillglass check --level warning
  language: node
  # Deleting or moving any file can break a skill that was not touched.
  pass_filenames: false
  always_run: true
