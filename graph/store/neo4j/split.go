package neo4j

import "slices"

// split picks two groups of jobs that have no table in common, as large as it can make the smaller one. Each job is the
// list of its tables' numbers. The jobs that lie between the groups are the rest.
func split(jobs [][]int, tables int) (groups [2][]int, rest []int) {
	users := make([][]int, tables)
	order := make([]int, len(jobs))
	for job, own := range jobs {
		order[job] = job
		for _, table := range own {
			users[table] = append(users[table], job)
		}
	}
	// A search ends at the rim of the graph, and one that starts there has the narrowest front.
	order = breadthFirst(jobs, users, order)
	slices.Reverse(order)
	order = breadthFirst(jobs, users, order)

	// A job can join the second group if all that share a table with it come after the cut.
	firstUser, earliest := make([]int, tables), make([]int, len(jobs))
	for place, job := range slices.Backward(order) {
		for _, table := range jobs[job] {
			firstUser[table] = place
		}
	}
	for place, job := range order {
		earliest[place] = place
		for _, table := range jobs[job] {
			earliest[place] = min(earliest[place], firstUser[table])
		}
	}
	latestFirst := slices.Sorted(slices.Values(earliest))
	slices.Reverse(latestFirst)
	cut := 0
	for cut < len(jobs) && latestFirst[cut] > cut {
		cut++
	}
	for place, job := range order {
		switch {
		case place < cut:
			groups[0] = append(groups[0], job)
		case earliest[place] >= cut:
			groups[1] = append(groups[1], job)
		default:
			rest = append(rest, job)
		}
	}
	return groups, rest
}

// breadthFirst orders the jobs by the tables that join them, and starts anew from the first of the seeds that is left.
func breadthFirst(jobs, users [][]int, seeds []int) (order []int) {
	metJob, metTable := make([]bool, len(jobs)), make([]bool, len(users))
	meet := func(job int) {
		if !metJob[job] {
			metJob[job], order = true, append(order, job)
		}
	}
	next := 0
	for _, seed := range seeds {
		for meet(seed); next < len(order); next++ {
			for _, table := range jobs[order[next]] {
				for i := 0; !metTable[table] && i < len(users[table]); i++ {
					meet(users[table][i])
				}
				metTable[table] = true
			}
		}
	}
	return order
}
