package field

// Find is [Decode] and then [Value.Get] for each name of a path, but it decodes only the value
// that it finds. It is not ok if a name is missing, or the data on the way there is bad.
func Find(data []byte, path ...string) (_ Value, ok bool) {
	d := decoder{data: string(data)}
	for _, name := range path {
		if !d.enter(name) {
			return Value{}, false
		}
	}
	v := d.value(len(path))
	return v, d.err == nil
}

// enter moves from the start of an object to the value of one of its fields.
func (d *decoder) enter(name string) (found bool) {
	if d.byte() != tagObject {
		return false
	}
	for d.byte() == tagString {
		if d.text() == name {
			return true
		}
		d.skip()
	}
	return false
}

// skip moves past a value.
func (d *decoder) skip() {
	for open := 0; ; {
		switch d.byte() {
		case tagInt:
			d.unsigned()
		case tagDecimal:
			d.unsigned()
			d.byte()
		case tagString:
			d.text()
		case tagList, tagObject:
			open++
		case tagEnd: // which is also what a failed decoder gives
			open--
		}
		if open <= 0 {
			return
		}
	}
}
