name: chicken
description: Includes @egg, which includes this bundle.
skills: [missing-file, "@egg"]
