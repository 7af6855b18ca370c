name: egg
description: Also names a skill that does not exist.
skills: ["@chicken", omelette]
