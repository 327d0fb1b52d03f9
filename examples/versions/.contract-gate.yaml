versions: ["schemas/{name}/{version}.yaml"]
