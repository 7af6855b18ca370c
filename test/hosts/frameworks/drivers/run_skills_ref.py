from pathlib import Path

import skills_ref


def run(job):
    [folder] = Path(job["roots"][0]).iterdir()
    try:
        errors = skills_ref.validate(folder)
    except Exception as error:
        errors = [repr(error)]
    if errors:
        return {"skills": [], "errors": errors}
    skill = skills_ref.read_properties(folder)
    return {"skills": [{"name": skill.name, "description": skill.description}], "catalog": skills_ref.to_prompt([folder])}
