package graph

// A Task is the place of a job in a scheduler's workflow. Tasks that move no data are jobs too, so that the order is whole.
type Task struct {
	// Workflow tells apart the workflows of one source. Azkaban's .job files name none, so theirs is their folder, and
	// they may wait for the tasks of the folders around it.
	Workflow string   `json:"workflow"`
	Name     string   `json:"name"`
	After    []string `json:"after,omitempty"`   // the tasks that it waits for directly
	Embeds   string   `json:"embeds,omitempty"`  // the last task of a flow that it stands for, which starts when it would
	Chooses  bool     `json:"chooses,omitempty"` // only one of the tasks that wait for it goes on
	Owner    string   `json:"owner,omitempty"`
	Schedule string   `json:"schedule,omitempty"` // as the scheduler spells it

	WorkflowCode string `json:"workflowCode,omitempty"` // by which the tasks of other workflows run this one
	Starts       string `json:"starts,omitempty"`       // the code of the workflow that it runs and waits for
}

// SharedJob is the Kind of a job that holds what many others run from one file, which they have among their Calls.
const SharedJob = "shared"
