package source

import (
	"bytes"
	"context"
	"crypto/sha1" //nolint:gosec // git's object IDs
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

type objectFormat func() hash.Hash

var sha1Format objectFormat = sha1.New

func (f objectFormat) blobID(data []byte) string { return f.objectID("blob", data) }

func (f objectFormat) objectID(kind string, data []byte) string {
	if f == nil {
		f = sha1Format
	}
	h := f()
	h.Write([]byte(kind + " " + strconv.Itoa(len(data)) + "\x00"))
	h.Write(data)
	return hex.EncodeToString(h.Sum(nil))
}

// ErrNoRepository is the error for a folder that is not in a git work tree.
var ErrNoRepository = errors.New("not in a git repository")

var errNotOpen = errors.New("the repository is not open; get one from source.Open")

// Repository is a git work tree, read through the git program and never written to.
type Repository struct {
	// Root is the top of the work tree.
	Root string
	// Deepen, if set, fetches the history before a commit at which a shallow clone ends. Without
	// it, a read that needs that history fails. Calls do not overlap.
	Deepen func(commit string) error
	// FetchTags, if set, fetches into a shallow clone at least the tags that match some globs.
	FetchTags func(globs []string) error

	ctx context.Context //nolint:containedctx // it ends the git processes that files are read through
	env []string
	// gitDir is this work tree's own, and commonDir the one that linked work trees share.
	gitDir, commonDir string
	format            objectFormat
	objects           *objectReader
	// submodules holds those that were opened, by their folders.
	submodules *sync.Map
	deepening  *sync.Mutex
}

// FindRoot returns the top of the work tree that holds dir, without running git.
func FindRoot(dir string) (string, bool) {
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", false
		}
		dir = parent
	}
}

// Open returns the repository that holds dir. It honours the variables that git sets for hooks.
func Open(ctx context.Context, dir string) (*Repository, error) {
	return open(ctx, dir, os.Environ())
}

// OpenOther is Open for a repository other than the one whose hook may be running.
func OpenOther(ctx context.Context, dir string) (*Repository, error) {
	return open(ctx, dir, slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "GIT_DIR" || name == "GIT_INDEX_FILE" || name == "GIT_WORK_TREE"
	}))
}

func open(ctx context.Context, dir string, env []string) (*Repository, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	root, found := FindRoot(dir)
	if !found {
		return nil, ErrNoRepository
	}
	r := &Repository{Root: root, ctx: ctx, format: sha1Format, submodules: &sync.Map{}, deepening: &sync.Mutex{}}
	r.env = append(slices.Clip(env), "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "GIT_NO_REPLACE_OBJECTS=1")
	r.objects = &objectReader{repository: r}
	out, err := r.Git("rev-parse", "--show-object-format", "--git-dir", "--git-common-dir")
	if err != nil {
		return nil, err
	}
	format, folders, _ := strings.Cut(strings.TrimSuffix(out, "\n"), "\n")
	if format == "sha256" {
		r.format = sha256.New
	}
	gitDir, commonDir, _ := strings.Cut(folders, "\n")
	r.gitDir, r.commonDir = absolute(root, gitDir), absolute(root, commonDir)
	return r, nil
}

func absolute(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

// Close ends the repository's git processes.
func (r *Repository) Close() {
	if r.ctx == nil {
		return
	}
	r.objects.close()
	for _, submodule := range r.submodules.Range {
		submodule.(*Repository).Close()
	}
}

func (r *Repository) openSubmodule(folder string) (*Repository, error) {
	dir, err := checkedOut(r.Root, folder)
	if err != nil {
		return nil, err
	}
	opened, err := OpenOther(r.ctx, dir)
	if err != nil {
		return nil, err
	}
	kept, _ := r.submodules.LoadOrStore(dir, opened)
	return kept.(*Repository), nil
}

// WithEnv returns the repository with more variables for the git commands that it runs.
func (r *Repository) WithEnv(variables ...string) *Repository {
	with := *r
	with.env = slices.Concat(r.env, variables)
	return &with
}

func (r *Repository) command(args ...string) *exec.Cmd {
	// A CI job's container often runs as another user than the one who made the checkout.
	if workspace := os.Getenv("GITHUB_WORKSPACE"); workspace != "" && filepath.Clean(workspace) == r.Root {
		args = append([]string{"-c", "safe.directory=" + r.Root}, args...)
	}
	cmd := exec.CommandContext(r.ctx, "git", args...)
	cmd.Dir, cmd.Env = r.Root, r.env
	return cmd
}

// Git runs git at the top of the work tree and returns its output.
func (r *Repository) Git(args ...string) (string, error) {
	if r.ctx == nil {
		return "", errNotOpen
	}
	if len(args) == 0 {
		return "", errors.New("no git command was given")
	}
	return output(r.command(args...), args[0])
}

func output(cmd *exec.Cmd, verb string) (string, error) {
	var stdout strings.Builder
	var stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return "", gitError(verb, err, stderr.String())
	}
	return stdout.String(), nil
}

func gitError(verb string, err error, stderr string) error {
	if errors.Is(err, exec.ErrNotFound) {
		return errors.New("the git program was not found; install git and put it on PATH")
	}
	if stderr = strings.TrimSpace(stderr); stderr != "" {
		return fmt.Errorf("git %s failed (%w): %s", verb, err, stderr)
	}
	return fmt.Errorf("git %s failed: %w", verb, err)
}

// answeredNo reports whether git ran and said no, as against failing.
func answeredNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

func records(out string) iter.Seq[string] {
	return strings.FieldsFuncSeq(out, func(r rune) bool { return r == 0 })
}

// WorkTree returns the files on disk: tracked ones, and untracked ones that git does not ignore.
func (r *Repository) WorkTree() Source { return snapshots(r.workTree) }

func (r *Repository) workTree() (*Revision, error) {
	if r.ctx == nil {
		return nil, errNotOpen
	}
	disk, err := openDisk(r.Root)
	if err != nil {
		return nil, err
	}
	return r.newRevision("the work tree", &workTreeStore{disk, sync.OnceValues(r.listWorkTree)}), nil
}

func (r *Repository) newRevision(name string, s store) *Revision {
	revision := newRevision(name, s, r.format)
	revision.repository = r
	return revision
}

func (r *Repository) listWorkTree() (workTreeListing, error) {
	listing := workTreeListing{sparse: r.newStore(0), submodules: map[string]string{}}
	out, err := r.Git("ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard")
	for record := range records(out) {
		tag, name := record[0], record[2:]
		if tag != '?' {
			var e entry
			name, e = parseIndexEntry(name)
			if tag == 'S' {
				listing.sparse.add(name, e)
			} else {
				listing.sparse.noteAttributes(name, e)
			}
			if e.mode == submoduleMode {
				listing.submodules[name] = e.id
			}
		}
		listing.names = append(listing.names, name)
	}
	return listing, err
}

// At returns the files of a commit, given by its ID.
func (r *Repository) At(commit, name string) (*Revision, error) {
	s, err := r.tree(commit)
	if err != nil {
		return nil, err
	}
	revision := r.newRevision(name, s)
	revision.Commit, revision.tree = commit, s
	return revision, nil
}

func (r *Repository) tree(commit string) (*gitStore, error) {
	out, err := r.Git("ls-tree", "-r", "-z", "--full-tree", "--end-of-options", commit)
	if err != nil {
		return nil, err
	}
	s := r.newStore(strings.Count(out, "\x00"))
	s.commit = commit
	for record := range records(out) {
		meta, name, _ := strings.Cut(record, "\t") // "mode type id<TAB>path"
		mode, _, _ := strings.Cut(meta, " ")
		s.add(name, entry{mode, meta[strings.LastIndexByte(meta, ' ')+1:]})
	}
	return s, nil
}

// Blob returns the content of a blob as git stores it.
func (r *Repository) Blob(id string) ([]byte, error) {
	if r.ctx == nil {
		return nil, errNotOpen
	}
	if strings.ContainsAny(id, "\r\n") { // git would take it for two requests
		return nil, fmt.Errorf("%q is not the ID of an object", id)
	}
	return r.objects.read(id)
}
