package world

import "slices"

// Map is everything that a map file holds.
type Map struct {
	// Name is saved with each character's position, and stays the same across edits of one world.
	Name    string
	Terrain Terrain
	Solids  []Solid
	Spawns  []Spawn
	Markers []Marker
}

// Spawn is a place where new characters appear.
type Spawn struct {
	Point
	Yaw uint16
}

// Marker is a named place for gameplay. Movement ignores it.
type Marker struct {
	Kind string // such as "waystone"
	Name string // unique within its kind
	Point
	Yaw uint16
}

// World is a checked and indexed Map. Nothing changes it, so goroutines may share one.
type World struct {
	Map
	index solidIndex
}

// New checks m and indexes it. The caller must not change m's slices afterwards.
func New(m Map) (*World, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	m.Solids = slices.Clone(m.Solids)
	for i := range m.Solids {
		solid := &m.Solids[i]
		solid.sin, solid.cos = Sin(solid.Yaw), Cos(solid.Yaw)
	}
	index, err := indexSolids(&m)
	if err != nil {
		return nil, err
	}
	return &World{Map: m, index: index}, nil
}

// MarkersOf returns the markers of one kind, in the map's order.
func (m *Map) MarkersOf(kind string) []Marker {
	return slices.DeleteFunc(slices.Clone(m.Markers), func(marker Marker) bool { return marker.Kind != kind })
}
