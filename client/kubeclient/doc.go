// Package kubeclient makes an operator's calls to a cluster, through the
// controller-runtime client that you give it. That may be a remote cluster's.
//
// A reconcile calls [Client.Read], builds its pool with [Snapshot.Build], plans
// with plan.Diff and calls [Client.Apply]. [Client.Prerequisites] reports what
// would keep machines from starting. [Client.Watched] and [Options.Permissions]
// say what to watch, and which rights all this takes.
//
// Objects are read as unstructured. So your scheme needs none of their types,
// fields that this library does not know are kept, and a manager's client reads
// them from the server, where a plan sees the writes of the plan before it.
package kubeclient
