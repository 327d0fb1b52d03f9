package e2e

import (
	"fmt"
	"testing"
)

func TestActionFetchesTheReleaseTags(t *testing.T) {
	t.Parallel()
	parcel := func(field string) files {
		return files{"p.avsc": `{"type": "record", "name": "Parcel", "fields": [` + field + `]}`}
	}
	for glob, status := range map[string]int{"v[0-9]*": 1, "{v,release-}1.*": 1, "none-*": 0} {
		t.Run(glob, func(t *testing.T) {
			t.Parallel()
			u := upstream{project: newRepository(t, parcel(`{"name": "kg", "type": "string", "default": ""}`))}
			u.git("config", "uploadpack.allowAnySHA1InWant", "true")
			u.git("tag", "-a", "-m", "first", "v1.0.0")
			u.write(parcel(""))
			u.write(files{".contract-gate.yaml": fmt.Sprintf("releases: %q", glob)})
			before := u.commit()
			u.git("tag", "v1.1.0")
			u.write(parcel(`{"name": "kg", "type": "int", "default": 0}`))
			checkout := u.checkout(t, u.commit())

			event := fmt.Sprintf(`{"merge_group": {"base_sha": %q}}`, before)
			job, runner := newGitHub(t).job(checkout, "merge_group", event)
			r, _ := runAction(job.with(releases(t, false)), runner, map[string]string{"version": "v1.2.3"})
			if r.status != status {
				t.Fatalf("exit %d, want %d\n%s%s", r.status, status, r.stdout, r.stderr)
			}
			contains(t, r.stdout, []string{"matches no tag", "since v1.0.0, "}[status])
		})
	}
}
