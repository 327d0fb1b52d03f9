package contract

// RESTDocument is an OpenAPI document, which is read only to find topics dressed as REST.
type RESTDocument struct {
	Origin
	// Path is the document's path in its revision.
	Path  string
	Title string
	// NamedAsContract is set when the config or the command line names the file.
	NamedAsContract bool
	// Routes are its paths, webhooks and callbacks.
	Routes []Text
	// FullPaths holds what a path comes to after the path of each of its servers.
	FullPaths map[Text][]string
	// Gaps are the parts that cannot be read and may hold more routes, each with its Cause.
	Gaps []Gap
	// Bodies, if set, loads the request bodies of some routes. That takes time, so ask once, and
	// only for those that matter. A body that surely has no field that is sought is left out.
	Bodies func(routes []Text, sought func(field string) bool) map[Text][]RequestBody
}

// RequestBody is what an operation of a route takes.
type RequestBody struct {
	Origin
	// Method is "" when the route's operations could not be read.
	Method string
	// Shape has only fields, elements and choices.
	Shape *Shape
	// Refusal says why it could not be loaded at all. Shape is then Unread.
	Refusal string
}
