package main

import (
	"errors"
	"math"
	"strconv"

	"github.com/dustin/go-humanize"
)

// A sizeValue is a flag that takes 64MB or 2GiB.
type sizeValue int

func (v *sizeValue) Type() string   { return "size" }
func (v *sizeValue) String() string { return humanize.Bytes(uint64(*v)) }

func (v *sizeValue) Set(text string) error {
	size, err := humanize.ParseBytes(text)
	if _, notBare := strconv.ParseFloat(text, 64); err != nil || size > math.MaxInt/2 || size > 0 && notBare == nil {
		return errors.New("give a size with its unit, such as 64MB or 2GB")
	}
	*v = sizeValue(size)
	return nil
}
